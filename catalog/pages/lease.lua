-- Leases entries to one settler and returns what it needs. A leased mark is dated at the lease's end.
-- ARGV: the settler's token, the lease in microseconds, then (id, the digest of content that it already has)
local token, ends = ARGV[1], now_us + ARGV[2]
local stamp = whole(ends)
local leased = {}

for i = 3, #ARGV, 2 do
  local id = ARGV[i]
  local page = KEY.page .. id
  local entry = call('HMGET', page, 'url', 'digest', 'at', 'changed', 'bands', 'twins', 'same_as', 'record', 'lease',
    'targets', 'moving')
  local holder, held_until = string.match(entry[9] or '', '(%x+) (%d+)')
  if not entry[1] then
    call('ZREM', KEY.marked, id)
  elseif holder and holder ~= token and tonumber(held_until) > now_us then
    if tonumber(call('ZSCORE', KEY.marked, id)) ~= tonumber(held_until) then -- marked again since it was leased
      call('ZADD', KEY.marked, 'XX', whole(held_until + 1), id)
    end
  else
    call('HSET', page, 'lease', token .. ' ' .. stamp)
    call('ZADD', KEY.marked, stamp, id)
    entry[9] = entry[2] ~= ARGV[i + 1] and call('HGET', page, 'content')
    entry[12] = entry[4] and call('SMEMBERS', KEY.watchers .. id) or {}
    leased[#leased + 1] = {id, entry, gather(id)}
  end
end
return leased
