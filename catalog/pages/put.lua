-- Applies visits to their entries. See entries.py for the fields.
local HOUR, DAY = 3600, 86400
local FIRST_INTERVAL, SHORTEST, LONGEST = 7 * DAY, HOUR, 90 * DAY

local function put(id, url, effect, content, digest, targets, visit, at, fetched, validators)
  local page = KEY.page .. id
  local old = call('HMGET', page, 'digest', 'visit', 'at', 'targets', 'interval', 'misses')
  local old_digest, interval = old[1] or '', tonumber(old[5]) or FIRST_INTERVAL
  if old[2] == visit and (effect ~= 'replace' or digest == old_digest) then
    return -- the same visit, sent again
  end
  if fetched == '0' and tonumber(at) < (tonumber(old[3]) or 0) then
    return -- an archive holds an older copy
  end

  local differs = digest ~= old_digest
  if effect == 'doubt' and differs and old[1] and not old[6] then
    call('HSET', page, 'misses', 1)
  elseif (effect == 'replace' or effect == 'doubt') and differs then
    if content == '' then
      call('HDEL', page, 'content', 'digest', 'validators', 'misses')
    else
      -- The old targets stay listed until settling has withdrawn those that are gone.
      call('HSET', page, 'content', content, 'digest', digest, 'at', at, 'targets', (old[4] or '') .. targets)
    end
    call('HINCRBY', page, 'changed', 1)
    mark(id)
    if old[1] then
      interval = math.max(SHORTEST, interval / 2)
    end
  elseif effect ~= 'none' then
    interval = math.min(LONGEST, interval * 1.5)
  end

  if effect == 'replace' or effect == 'confirm' then
    if old[6] then
      call('HDEL', page, 'misses')
    end
    if effect == 'replace' and (validators ~= '\n' or old[1]) then
      call('HSET', page, 'validators', validators)
    end
  end
  call('HSET', page, 'url', url, 'visit', visit)
  if old[2] then
    call('HSET', page, 'interval', whole(interval))
  end
  local unsure = effect == 'none' or effect == 'doubt'
  call('ZADD', KEY.entries, whole(at + (unsure and math.min(interval, DAY) or interval)), id)
end

for i = 1, #ARGV, 10 do
  put(unpack(ARGV, i, i + 9))
end
