-- Ends a claim on robots.txt. ARGV: the claim; 'rules', 'retry' or 'verdict'; then
--   rules: the file, its Crawl-delay in ms, and how long to keep it
--   retry: '', 0, and the wait
--   verdict: why no URL of the host can be fetched, 0, and how long an older file may serve instead
local claim, ending, text, crawl_delay, span = unpack(ARGV, FIRST, FIRST + 4)
if holds(claim) then
  local origin = split(claim:sub(2))
  local o, key = origin_state(origin), KEY.host .. origin
  o.tries = ending == 'retry' and o.tries + 1 or 0
  if ending == 'rules' then
    o.host.crawl_delay, o.host.robots_until = tonumber(crawl_delay), now + span
    call('HSET', key, 'robots', text, 'crawl_delay', crawl_delay, 'robots_until', whole(now + span))
  elseif ending == 'retry' then
    postpone(origin, tonumber(span), 'robots-unreachable')
  elseif call('HEXISTS', key, 'robots') == 1 then
    o.host.robots_until = now + span
    call('HSET', key, 'robots_until', whole(now + span))
  else
    o.verdict = text
  end
  drop_claim(claim)
  count('activity', 1)
end
return conclude()
