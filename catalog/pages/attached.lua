-- ARGV: whether to list every source, then ids. Returns {id, gathered, sources} for each.
local found = {}
for i = 2, #ARGV do
  local id = ARGV[i]
  found[i - 1] = {id, gather(id), ARGV[1] == '1' and call('HKEYS', KEY.inbound .. id) or {}}
end
return found
