-- ARGV: (id, proposal) for each open proposal
local stored = call('HGETALL', KEY.proposals)
for i = 1, #stored, 2 do
  if cjson.decode(stored[i + 1]).state == 'open' then
    call('HDEL', KEY.proposals, stored[i])
  end
end
for i = 1, #ARGV, 2 do
  call('HSETNX', KEY.proposals, ARGV[i], ARGV[i + 1])
end
