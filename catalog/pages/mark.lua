-- ARGV: a field to raise or '', then ids
for i = 2, #ARGV do
  local page = KEY.page .. ARGV[i]
  if call('EXISTS', page) == 1 then
    if ARGV[1] ~= '' then
      call('HINCRBY', page, ARGV[1], 1)
    end
    mark(ARGV[i])
  end
end
