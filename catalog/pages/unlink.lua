-- Withdraws links. ARGV: (target, source) for each
local WIDTH, told = 20, {}

for i = 1, #ARGV, 2 do
  local target, source = ARGV[i], ARGV[i + 1]
  local key = KEY.inbound .. target
  if call('HDEL', key, source) == 1 then
    local index, left = call('HGET', key, ''), call('HLEN', key) - 1
    if left == 0 then
      call('DEL', key)
    else
      for start = 2, #index, WIDTH do
        if index:sub(start + 8, start + WIDTH - 1) == source then
          local members = index:sub(2, start - 1) .. index:sub(start + WIDTH)
          call('HSET', key, '', (left > #members / WIDTH and '!' or '.') .. members)
          break
        end
      end
    end
    told[#told + 1] = target
  end
end
mark_stored(told)
