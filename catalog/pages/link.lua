-- Records links under their targets. See inbound.py for the layout.
-- ARGV: the three caps, then (target, the source's rank and id, context) for each link
local OWN_CAP, SITE_CAP, OTHERS_CAP = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local WIDTH, SITE_STEP = 20, 2 ^ 32
local sub, rank_at, floor = string.sub, struct.unpack, math.floor

-- Where a new member goes in the index, and where the one that it pushes out starts. Nothing if it stays out.
local function place(index, rank)
  local site = floor(rank / SITE_STEP)
  local at, same, others, last_same = nil, 0, 0, nil
  for start = 2, #index, WIDTH do
    local other = rank_at('>d', index, start)
    if not at and other > rank then
      at = start
    end
    if other >= SITE_STEP then
      others = others + 1
    end
    if floor(other / SITE_STEP) == site then
      same, last_same = same + 1, start
    end
  end
  at = at or #index + 1
  local out
  if same >= (site == 0 and OWN_CAP or SITE_CAP) then
    out = last_same
  elseif site > 0 and others >= OTHERS_CAP then
    out = #index - WIDTH + 1
  end
  if not out or at <= out then
    return at, out
  end
end

-- Tells whether anything changed.
local function offer(key, member, context)
  local rank, source = sub(member, 1, 8), sub(member, 9)
  local found = call('HMGET', key, '', source)
  local index, old = found[1], found[2]
  if not index then
    call('HSET', key, '', '.' .. member, source, rank .. context)
    return true
  end
  if old and #old > 8 then
    local value = sub(old, 1, 8) .. context
    return value ~= old and call('HSET', key, source, value)
  end
  local at, out = place(index, (rank_at('>d', member)))
  if not at then
    return not old and call('HSET', key, source, rank)
  end
  if out then
    local rest = sub(index, at, out - 1) .. sub(index, out + WIDTH)
    call('HSET', key, '', sub(index, 1, at - 1) .. member .. rest, source, rank .. context,
      sub(index, out + 8, out + WIDTH - 1), sub(index, out, out + 7))
  else
    call('HSET', key, '', sub(index, 1, at - 1) .. member .. sub(index, at), source, rank .. context)
  end
  return true
end

local told = {}
for i = 4, #ARGV, 3 do
  local target = ARGV[i]
  if offer(KEY.inbound .. target, ARGV[i + 1], ARGV[i + 2]) and not told[target] then
    told[target] = true
    if call('EXISTS', KEY.page .. target) == 1 then
      mark(target)
    end
  end
end
