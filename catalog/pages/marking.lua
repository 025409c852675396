-- Marks those of the ids that have an entry.
local function mark_stored(ids)
  for first = 1, #ids, 1000 do
    local marks, stamp = {}, whole(now_us)
    for n, due in ipairs(call('ZMSCORE', KEY.entries, unpack(ids, first, math.min(first + 999, #ids)))) do
      if due then
        marks[#marks + 1] = stamp
        marks[#marks + 1] = ids[first + n - 1]
      end
    end
    if #marks > 0 then
      call('ZADD', KEY.marked, unpack(marks))
    end
  end
end
