-- Queues URLs that are new, and lowers the depth or priority of those that are not.
-- ARGV: pages allowed per site, then (URL, site, depth, priority, kind, redirects so far, flags, id) for each.
-- Flags: (h)ome makes the site a seed's, (t)rusted does so for the origin; (c)onditional admits only to a seed's
-- site, and (n)ew only what is not stored.
local SITES, PER_SITE = KEY.sites .. crawl, tonumber(ARGV[FIRST])

local function admit(url, site, depth, priority, kind, hops, flags, id)
  local origin, path = split(url)
  if flags ~= '' then
    if flags:find('c') and call('SISMEMBER', HOMES, site) == 0 then
      return count('refused:out-of-scope', 1)
    end
    if flags:find('h') then
      call('SADD', HOMES, site)
    end
    if flags:find('t') then
      call('SADD', HOMES, origin)
    end
  end

  local u = read_url(origin, path)
  if not u then
    if flags:find('n') and call('EXISTS', KEY.page .. id) == 1 then
      return
    end
    if not flags:find('t') and (tonumber(call('HGET', SITES, site)) or 0) >= PER_SITE then
      return count('refused:site-limit', 1)
    end
    call('HINCRBY', SITES, site, 1)
    origin_state(origin, site)
    count('activity', 1)
    return enqueue({origin = origin, path = path, kind = kind, depth = depth, hops = hops, priority = priority,
      attempts = 0, crashes = 0, strikes = 0})
  end

  if kind == 'd' and u.kind == 'p' then -- a listed site linked to this section before the directory did
    u.kind, u.depth = kind, depth
    write_url(u)
    count('activity', 1)
    return expand_again(u)
  end
  local is_shallower = kind == u.kind and depth < u.depth
  if u.state == 'q' and (is_shallower or priority < u.priority - 1e-4) then
    u.depth, u.priority = is_shallower and depth or u.depth, math.min(priority, u.priority)
    enqueue(u)
  elseif is_shallower then
    u.depth = depth
    write_url(u)
    expand_again(u) -- a claimed URL is seen to when it is finished
    count('activity', 1)
  end
end

for i = FIRST + 1, #ARGV, 8 do
  admit(ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2]), tonumber(ARGV[i + 3]), ARGV[i + 4], tonumber(ARGV[i + 5]),
    ARGV[i + 6], ARGV[i + 7])
end
return conclude()
