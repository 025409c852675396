-- The rarer changes to a frontier. ARGV: a task, then what it takes. Returns {outlook, how many it touched}.
local task, touched = ARGV[FIRST], 0
local FAILED = KEY.failed .. crawl

local function expand_all(urls)
  for url in urls do
    local u = read_url(split(url))
    if u then
      expand_again(u)
      touched = touched + 1
    end
  end
end

if task == 'renew' then -- claims
  for i = FIRST + 1, #ARGV do
    if holds(ARGV[i]) then
      call('ZADD', CLAIMS, whole(now + CLAIM_LIFE), ARGV[i])
    end
  end
elseif task == 'strike' then -- a claim whose page is about to be read
  if holds(ARGV[FIRST + 1]) then
    local u = read_url(split(ARGV[FIRST + 1]:sub(2)))
    u.strikes = u.strikes + 1
    write_url(u)
  end
elseif task == 'abandon' then -- '1' if the worker crashed
  for _, claim in ipairs(call('HKEYS', HOLDERS)) do
    if holds(claim) then
      give_back(claim, ARGV[FIRST + 1] == '1')
      touched = touched + 1
    end
  end
elseif task == 'release' then -- claims
  for i = FIRST + 1, #ARGV do
    if holds(ARGV[i]) then
      give_back(ARGV[i], false)
      touched = touched + 1
    end
  end
elseif task == 'redo' then
  expand_all(table.concat(call('LRANGE', KEY.finished .. crawl, 0, -1), '\n'):gmatch('[^\n]+'))
elseif task == 'undefer' then
  expand_all(table.concat(call('SPOP', KEY.deferred .. crawl, 5000), '\n'):gmatch('[^\n]+'))
elseif task == 'retry' then -- failed URLs
  for i = FIRST + 1, #ARGV do
    local fate = call('HGET', FAILED, ARGV[i])
    if fate then
      local u = read_url(split(ARGV[i]))
      u.attempts, u.crashes, u.strikes = 0, 0, 0
      origin_state(u.origin).verdict = nil
      call('HDEL', FAILED, ARGV[i])
      count('fate:' .. fate, -1)
      enqueue(u)
      touched = touched + 1
    end
  end
elseif task == 'unpark' then -- origins
  for i = FIRST + 1, #ARGV do
    local host = origin_state(ARGV[i]).host
    host.next, host.failures = 0, 0
    touched = touched + math.min(1, call('HDEL', KEY.host .. ARGV[i], 'next', 'failures', 'penalty_until'))
  end
end
if task ~= 'renew' and touched > 0 then
  count('activity', 1)
end
return {conclude(), touched}
