-- Marks the records in some indexes for a new version. From then on, commit.lua refuses labels from an older one.
-- ARGV: the version's number, then the indexes
if (tonumber(call('GET', KEY.relabelled)) or 0) >= tonumber(ARGV[1]) then
  return
end
if #ARGV > 1 then
  local keys, weights = {KEY.marked}, {1}
  for i = 2, #ARGV do
    keys[i], weights[i] = KEY.index .. ARGV[i], 0
  end
  keys[#keys + 1] = 'WEIGHTS'
  for _, weight in ipairs(weights) do
    keys[#keys + 1] = weight
  end
  keys[#keys + 1], keys[#keys + 2] = 'AGGREGATE', 'MIN'
  call('ZUNIONSTORE', KEY.marked, #weights, unpack(keys))
end
call('SET', KEY.relabelled, ARGV[1])
