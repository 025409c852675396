-- ARGV: how long a mark must have lain quiet, in microseconds; how many ids to return. Returns {marks in all, ids}.
local RESERVED = 500000 -- microseconds for the taker to lease them, in which no other settler is given the same
local ids = call('ZRANGEBYSCORE', KEY.marked, '-inf', whole(now_us - ARGV[1]), 'LIMIT', 0, ARGV[2])
local marks, stamp = {}, whole(now_us + RESERVED)
for n, id in ipairs(ids) do
  marks[2 * n - 1], marks[2 * n] = stamp, id
end
if #ids > 0 then
  call('ZADD', KEY.marked, unpack(marks))
end
return {call('ZCARD', KEY.marked), ids}
