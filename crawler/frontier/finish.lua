-- Ends claims. ARGV: (claim, ending, fate, the kind and depth it was claimed with, wait in ms) for each.
local FAILED, finished = KEY.failed .. crawl, {}

local function finish(claim, ending, fate, kind, depth, wait)
  drop_claim(claim)
  count('activity', 1)
  local url = claim:sub(2)
  local u = read_url(split(url))
  if claim:sub(1, 1) == 'p' then
    u.strikes = 0
    if ending == 'retry' then
      u.state, u.attempts = 'w', math.min(255, u.attempts + 1)
      call('ZADD', WAITING, whole(now + wait), url)
    elseif ending == 'failed' then
      u.state = 'f'
      call('HSET', FAILED, url, fate)
    else
      u.state = 'd'
    end
    write_url(u)
    count(ending == 'retry' and 'retried' or 'fate:' .. fate, 1)
    if kind == 'p' and (fate == 'stored' or fate == 'not-modified') then
      count('fetched', 1)
    else
      count('taken', -1)
    end
  end
  if ending == 'deferred' then
    call('SADD', KEY.deferred .. crawl, url)
  elseif ending == 'done' then
    finished[#finished + 1] = url
    if u.depth < depth or u.kind ~= kind then
      expand_again(u)
    end
  end
end

for i = FIRST, #ARGV, 6 do
  if holds(ARGV[i]) then
    finish(ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3], tonumber(ARGV[i + 4]), tonumber(ARGV[i + 5]))
  end
end
if #finished > 0 then
  remember(KEY.finished .. crawl, table.concat(finished, '\n'))
end
return conclude()
