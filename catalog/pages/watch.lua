-- Reads pages for others whose identity depends on them, and notes who asked, in one step so that no change is missed.
-- ARGV: (id, watcher) for each. Returns {id, watcher, content}.
local found = {}
for i = 1, #ARGV, 2 do
  local id, watcher = ARGV[i], ARGV[i + 1]
  if id ~= watcher then
    call('SADD', KEY.watchers .. id, watcher)
  end
  found[#found + 1] = {id, watcher, call('HGET', KEY.page .. id, 'content')}
end
return found
