-- Records links under their targets. See inbound.py for the layout.
-- ARGV: the three caps, then one string: for each target its id and number of links, and for each link the source's id
-- and the length and bytes of its rank and context. Contexts that stay out of the sample are never read.
local OWN_CAP, SITE_CAP, OTHERS_CAP, links = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
local WIDTH, SITE_STEP = 20, 2 ^ 32
local sub, find, read, floor = string.sub, string.find, struct.unpack, math.floor
local LAST_OWN = 2 + (OWN_CAP - 1) * WIDTH

-- The rank from which a link of the target's own site stays out. Those links come first in the index.
local function own_limit(index)
  local last = #index > LAST_OWN and read('>d', index, LAST_OWN)
  return last and last < SITE_STEP and last or SITE_STEP
end

-- Where a new member goes in the index, and where the one that it pushes out starts. Nothing if it stays out.
local function place(index, rank, limit)
  local site = floor(rank / SITE_STEP)
  local at, same, others, last_same = nil, 0, 0, nil
  for start = 2, #index, WIDTH do
    local other = read('>d', index, start)
    if not at and other > rank then
      at = start
      if site == 0 then
        return at, limit < SITE_STEP and LAST_OWN or nil
      end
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

local fields = {}

-- Writes one target's links, which start at `from`. Returns whether anything changed, and where they end.
local function offer(key, count, from)
  local old = call('HGET', key, '')
  if count == 1 and not old then -- most links of a broad crawl
    local source, size, packed, after = read('>c12I4c8', links, from)
    call('HSET', key, '', '.' .. packed .. source, source, sub(links, after - 8, after + size - 9))
    return true, after + size - 8
  end
  local index, n, changed = old or '.', 0, false
  local limit = own_limit(index)
  for _ = 1, count do
    local source, size, rank, after = read('>c12I4d', links, from)
    local start = after - 8
    local value = sub(links, start, after - 1)
    from = start + size
    if rank <= limit or rank >= SITE_STEP then
      local member = value .. source
      if find(index, member, 2, true) then
        value = sub(links, start, from - 1)
        changed = changed or value ~= call('HGET', key, source)
      else
        local at, out = place(index, rank, limit)
        if out then
          fields[n + 1], fields[n + 2], n = sub(index, out + 8, out + WIDTH - 1), sub(index, out, out + 7), n + 2
          index = sub(index, 1, at - 1) .. member .. sub(index, at, out - 1) .. sub(index, out + WIDTH)
        elseif at then
          index = sub(index, 1, at - 1) .. member .. sub(index, at)
        end
        if at then
          value, limit = sub(links, start, from - 1), own_limit(index)
        end
      end
    end
    fields[n + 1], fields[n + 2], n = source, value, n + 2
  end
  if index ~= old then
    call('HSET', key, '', index, unpack(fields, 1, n))
    return true, from
  end
  return call('HSET', key, unpack(fields, 1, n)) > 0 or changed, from
end

local told, from = {}, 1
while from < #links do
  local target, count, start = read('>c12H', links, from)
  local changed
  changed, from = offer(KEY.inbound .. target, count, start)
  if changed then
    told[#told + 1] = target
  end
end
mark_stored(told)
