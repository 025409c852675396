-- The state of one crawl in one partition.
-- ARGV starts with: the crawl's id, its delay in ms, its requests per host, the worker's name, the claims' life in ms.
local crawl, DELAY, PER_HOST, worker, CLAIM_LIFE = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4], ARGV[5]
local FIRST = 6 -- where a script's own arguments start

local DUE = KEY.due .. crawl -- origins with work and a free slot, by when they may be asked
local READY = KEY.ready .. crawl -- those whose time has come, by their best priority
local QUEUE = KEY.queue .. crawl -- + origin: paths by priority
local SEEN = KEY.seen .. crawl -- + origin: path -> a packed URL state
local ORIGINS = KEY.origins .. crawl -- origin -> a packed origin state
local HOMES = KEY.homes .. crawl -- the seeds' sites, and the origins that the operator named
local CLAIMS = KEY.claims .. crawl -- claim -> when it expires. A claim is a letter (p, r or x) and a URL
local HOLDERS = KEY.holders .. crawl -- claim -> 1 or 0 for whether it holds a slot at its host, and the worker
local WAITING = KEY.waiting .. crawl -- URLs by when to try them again
local EXPAND = KEY.expand .. crawl -- fetched URLs whose stored links are to be offered again
local TALLY = KEY.tally .. crawl

local tally = {}
local function count(name, step)
  tally[name] = (tally[name] or 0) + step
end

local function split(url)
  local slash = string.find(url, '/', 9, true)
  return url:sub(1, slash - 1), url:sub(slash)
end

-- A URL's state is (q)ueued, (c)laimed, (w)aiting, (d)one or (f)ailed. Most queued URLs are pages with no history,
-- whose priority gives their depth. Those are in the queue alone, which halves what they cost.
local LAYOUT = '>c1c1HBBBBf'
local function read_url(origin, path, priority)
  local packed = call('HGET', SEEN .. origin, path)
  if packed then
    local u = {origin = origin, path = path, is_written = true}
    u.state, u.kind, u.depth, u.hops, u.attempts, u.crashes, u.strikes, u.priority = struct.unpack(LAYOUT, packed)
    return u
  end
  priority = tonumber(priority or call('ZSCORE', QUEUE .. origin, path))
  if priority then
    return {origin = origin, path = path, state = 'q', kind = 'p', depth = math.max(0, priority), priority = priority,
      hops = 0, attempts = 0, crashes = 0, strikes = 0}
  end
end

local function write_url(u)
  call('HSET', SEEN .. u.origin, u.path,
    struct.pack(LAYOUT, u.state, u.kind, u.depth, u.hops, u.attempts, u.crashes, u.strikes, u.priority))
end

-- Origins are read once, changed in memory, and written by `conclude`. `ready` and `due` mirror the sorted sets.
local origins = {}
local function origin_state(origin, site)
  local o = origins[origin]
  if not o then
    local packed = call('HGET', ORIGINS, origin)
    o = packed and cmsgpack.unpack(packed) or {active = 0, tries = 0}
    local host = call('HMGET', KEY.host .. origin, 'next', 'robots_until', 'crawl_delay', 'failures')
    origins[origin] = o
    o.host = {
      packed = packed,
      next = tonumber(host[1]) or 0,
      robots_until = tonumber(host[2]) or 0,
      crawl_delay = tonumber(host[3]) or 0,
      failures = tonumber(host[4]) or 0,
    }
  end
  o.site = o.site or site -- after a power cut, a download can end at an origin that has been forgotten
  return o
end

local function gap(o)
  return math.max(DELAY, o.host.crawl_delay)
end

local function free_slots(o)
  if o.exclusive then
    return 0
  end
  local careful = o.host.crawl_delay > 0 or o.host.failures > 0 or o.host.robots_until <= now
  return (careful and not o.verdict and 1 or PER_HOST) - o.active
end

local function postpone(origin, wait, why)
  local host = origin_state(origin).host
  if wait > 0 and now + wait + 1 > host.next then
    host.next = now + wait + 1 -- `now` is rounded down
    call('HSET', KEY.host .. origin, 'next', whole(host.next), 'why', why)
  end
end

local function schedule(origin)
  local o = origin_state(origin)
  local head = free_slots(o) > 0 and call('ZRANGE', QUEUE .. origin, 0, 0, 'WITHSCORES')[2]
  local is_due = o.verdict or o.host.next <= now
  local ready, due = head and is_due and head or nil, head and not is_due and o.host.next or nil
  if ready and ready ~= o.ready then
    call('ZADD', READY, ready, origin)
  elseif o.ready and not ready then
    call('ZREM', READY, origin)
  end
  if due and due ~= o.due then
    call('ZADD', DUE, whole(due), origin)
  elseif o.due and not due then
    call('ZREM', DUE, origin)
  end
  o.ready, o.due = ready, due
end

local function enqueue(u)
  origin_state(u.origin)
  u.state = 'q'
  local has_history = u.is_written or u.hops + u.attempts + u.crashes + u.strikes > 0
  if has_history or u.kind ~= 'p' or u.depth ~= math.max(0, u.priority) then
    write_url(u)
  end
  count('queued', call('ZADD', QUEUE .. u.origin, u.priority, u.path))
end

-- Has a finished URL's links offered again: a page's from the store, a sitemap's or directory's by fetching it.
local function expand_again(u)
  if u.state == 'd' and u.kind == 'p' then
    call('SADD', EXPAND, u.origin .. u.path)
  elseif u.state == 'd' then
    enqueue(u)
  end
end

-- Whether this worker holds the claim, and whether the claim holds a slot.
local function holds(claim)
  local holder = call('HGET', HOLDERS, claim)
  return holder and holder:sub(2) == worker, holder and holder:sub(1, 1) == '1'
end

local function free_slot(origin, was_asked)
  local o = origin_state(origin)
  o.active = o.active - 1
  if was_asked then
    postpone(origin, gap(o), o.host.crawl_delay > DELAY and 'crawl-delay' or 'delay')
  end
end

local function drop_claim(claim)
  local _, has_slot = holds(claim)
  local origin = split(claim:sub(2))
  if has_slot then
    free_slot(origin, true)
  end
  if claim:sub(1, 1) == 'r' then
    origin_state(origin).exclusive = nil
  end
  call('ZREM', CLAIMS, claim)
  call('HDEL', HOLDERS, claim)
end

local IN_TRANSIT = 250 -- ms for which a dropped request may still be on its way
local function give_back(claim, crashed)
  local letter, url = claim:sub(1, 1), claim:sub(2)
  local origin, _, has_slot = split(url), holds(claim)
  if has_slot and gap(origin_state(origin)) > 0 then
    postpone(origin, gap(origin_state(origin)) + IN_TRANSIT, 'delay')
  end
  drop_claim(claim)
  if letter == 'x' then
    call('SADD', EXPAND, url)
  elseif letter == 'p' then
    local u = read_url(split(url))
    u.crashes = math.min(255, u.crashes + (crashed and 1 or 0))
    count('taken', -1)
    enqueue(u)
  end
end

local function first_score(key)
  return tonumber(call('ZRANGE', key, 0, 0, 'WITHSCORES')[2])
end

-- Writes what changed, and returns the partition's Outlook (see frontier.py).
local function conclude()
  for origin, o in pairs(origins) do
    schedule(origin)
    local was = o.host.packed
    o.host = nil
    local packed = cmsgpack.pack(o)
    if packed ~= was then
      call('HSET', ORIGINS, origin, packed)
    end
  end
  for name, step in pairs(tally) do
    if step ~= 0 then
      call('HINCRBY', TALLY, name, step)
    end
  end
  local totals = call('HMGET', TALLY, 'queued', 'taken', 'fetched', 'activity')
  local best = call('SCARD', EXPAND) > 0 and -1e9 or first_score(READY)
  local soonest = math.min(first_score(DUE) or math.huge, first_score(WAITING) or math.huge)
  local claims_expire = first_score(CLAIMS)
  return {
    best and tostring(best) or false,
    soonest < math.huge and math.max(0, soonest - now) or -1,
    claims_expire and math.max(0, claims_expire - now) or -1,
    tonumber(totals[1]) or 0, tonumber(totals[2]) or 0, tonumber(totals[3]) or 0, tonumber(totals[4]) or 0,
  }
end
