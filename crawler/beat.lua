-- ARGV: nothing, or a worker's name, its heartbeat, and how long that lasts. Returns all living workers' heartbeats.
if #ARGV > 0 then
  report(ARGV[1], ARGV[2], ARGV[3])
end
local beats = {}
for n, worker in ipairs(living_workers()) do
  beats[n] = worker.beat
end
return beats
