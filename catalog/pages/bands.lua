-- The index of likely duplicates. A band lists its best-ranked pages, each as an 8-byte rank and an id.
-- ARGV: how many a band keeps, then (band, member, '+' to add it, '-' to remove it or '?') for each.
-- Returns {member, the band's list} wherever a band holds other pages too.
local WIDTH = 20
local longest = ARGV[1] * WIDTH
local shared = {}

for i = 2, #ARGV, 3 do
  local band, member, change = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local old = call('HGET', KEY.bands, band) or ''
  local rank, at = struct.unpack('>d', member), 1
  while at < #old and struct.unpack('>d', old, at) < rank do
    at = at + WIDTH
  end
  local listed = old:sub(at, at + WIDTH - 1) == member
  local new = old
  if change == '+' and not listed then
    new = (old:sub(1, at - 1) .. member .. old:sub(at)):sub(1, longest)
  elseif change == '-' and listed then
    new = old:sub(1, at - 1) .. old:sub(at + WIDTH)
  end
  if new == '' then
    call('HDEL', KEY.bands, band)
  elseif new ~= old then
    call('HSET', KEY.bands, band, new)
  end
  if change ~= '-' and new ~= member then
    shared[#shared + 1] = {member, new}
  end
end
return shared
