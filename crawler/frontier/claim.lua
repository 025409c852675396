-- Frees the slots of finished downloads, returns expired claims to their queues, and hands out new claims.
-- ARGV: how many to take from one host, and how many in all, then (claim, how the host did, Retry-After in ms)
-- for each slot to free.
local PARK_AFTER, PARK_FOR, LONGEST_PENALTY = 10, 15 * 60 * 1000, 30 * 1000

local function judge(origin, conduct)
  local key, host = KEY.host .. origin, origin_state(origin).host
  if conduct == 'well' and host.failures > 0 then
    host.failures = math.floor(host.failures / 2)
    call('HSET', key, 'failures', host.failures)
  elseif conduct == 'badly' and now >= (tonumber(call('HGET', key, 'penalty_until')) or 0) then
    -- Requests that fail together count once.
    host.failures = host.failures + 1
    local penalty = host.failures >= PARK_AFTER and PARK_FOR or math.min(LONGEST_PENALTY, 250 * 2 ^ host.failures)
    call('HSET', key, 'failures', host.failures, 'penalty_until', whole(now + penalty))
    postpone(origin, penalty, 'failing')
  end
end

for i = FIRST + 2, #ARGV, 3 do
  local claim, conduct = ARGV[i], ARGV[i + 1]
  local origin = split(claim:sub(2))
  local mine, has_slot = holds(claim)
  if mine and has_slot then
    call('HSET', HOLDERS, claim, '0' .. worker)
    free_slot(origin, conduct ~= 'unasked')
    judge(origin, conduct)
  end
  postpone(origin, tonumber(ARGV[i + 2]), 'retry-after')
end

local function lapsed(key)
  return call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, 1000)
end
for _, claim in ipairs(lapsed(CLAIMS)) do
  give_back(claim, true)
end
for _, url in ipairs(lapsed(WAITING)) do
  call('ZREM', WAITING, url)
  enqueue(read_url(split(url)))
end
for _, origin in ipairs(lapsed(DUE)) do
  origin_state(origin)
end
for origin in pairs(origins) do
  schedule(origin)
end

local share, wanted = tonumber(ARGV[FIRST]), tonumber(ARGV[FIRST + 1])
local claims, expires = {}, whole(now + CLAIM_LIFE)

local function hand_out(letter, u, has_slot)
  local o, claim = origin_state(u.origin), letter .. u.origin .. u.path
  call('ZADD', CLAIMS, expires, claim)
  call('HSET', HOLDERS, claim, (has_slot and '1' or '0') .. worker)
  o.active = o.active + (has_slot and 1 or 0)
  o.host.homes = o.host.homes or call('SMISMEMBER', HOMES, o.site, u.origin)
  count('activity', 1)
  claims[#claims + 1] = {claim, u.kind, u.depth, u.hops, u.attempts, u.crashes, u.strikes,
    o.host.homes[1], o.host.homes[2], o.host.robots_until, o.verdict or ''}
end

if wanted > 0 then
  for _, url in ipairs(call('SRANDMEMBER', EXPAND, wanted)) do
    if not call('ZSCORE', CLAIMS, 'x' .. url) then
      call('SREM', EXPAND, url)
      hand_out('x', read_url(split(url)), false)
    end
  end
end

for _, origin in ipairs(wanted > 0 and call('ZRANGE', READY, 0, wanted - 1) or {}) do
  if #claims >= wanted then
    break
  end
  local o = origin_state(origin)
  local slots = (o.verdict or o.host.next <= now) and free_slots(o) or 0
  if slots > 0 and not o.verdict and o.host.robots_until <= now then
    o.exclusive = true
    hand_out('r', {origin = origin, path = '/robots.txt', kind = 'p', depth = 0, hops = 0, attempts = o.tries,
      crashes = 0, strikes = 0}, true)
  elseif slots > 0 then
    -- With a verdict nothing is asked of the host, so its URLs need no slot and no delay.
    local take = o.verdict and wanted or gap(o) > 0 and 1 or math.min(slots, share)
    local popped = call('ZPOPMIN', QUEUE .. origin, math.min(take, wanted - #claims))
    for i = 1, #popped, 2 do
      local u = read_url(origin, popped[i], popped[i + 1])
      u.state = 'c'
      write_url(u)
      count('queued', -1)
      count('taken', 1)
      hand_out('p', u, not o.verdict)
    end
    if not o.verdict and free_slots(o) > 0 then
      postpone(origin, gap(o), 'delay')
    end
  end
  schedule(origin)
end
return {conclude(), claims}
