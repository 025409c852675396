-- Writes a change's examples and decisions, once, so that a slow finisher cannot overwrite a later change.
-- ARGV: the change's number, then (page id, 'example' or 'decision', the value or '' to remove it)
if (tonumber(call('GET', KEY.applied)) or 0) >= tonumber(ARGV[1]) then
  return
end
for i = 2, #ARGV, 3 do
  local id, is_decision, value = ARGV[i], ARGV[i + 1] == 'decision', ARGV[i + 2]
  local key = is_decision and KEY.decisions or KEY.examples
  if value == '' then
    call('HDEL', key, id)
  else
    call('HSET', key, id, value)
  end
  if is_decision and call('EXISTS', KEY.page .. id) == 1 then
    mark(id)
  end
end
call('SET', KEY.applied, ARGV[1])
