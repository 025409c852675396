-- ARGV: the crawl's id, the crawl, its launcher's name and heartbeat, and how long that lasts.
-- Returns (name, expiry) for each worker of another crawl that stands in the way.
local busy = {}
if call('HGET', KEY.about, 'crawl') ~= ARGV[1] then
  for _, worker in ipairs(living_workers()) do
    table.insert(busy, worker.name)
    table.insert(busy, worker.expires)
  end
end
if #busy == 0 then
  call('HSET', KEY.about, 'crawl', ARGV[1])
  call('HSET', KEY.crawls, ARGV[1], ARGV[2])
  if call('HGET', KEY.crawl_states, ARGV[1]) ~= 'running' then
    call('HSET', KEY.crawl_states, ARGV[1], 'seeding')
  end
  report(ARGV[3], ARGV[4], ARGV[5])
end
return busy
