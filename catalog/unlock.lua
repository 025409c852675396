-- ARGV: purpose, token
if call('GET', KEY.lock .. ARGV[1]) == ARGV[2] then
  call('DEL', KEY.lock .. ARGV[1])
end
