-- ARGV: the number of a change whose effects have reached every partition
if call('HGET', KEY.about, 'unfinished') == ARGV[1] then
  call('HDEL', KEY.about, 'unfinished')
end
