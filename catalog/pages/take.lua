-- ARGV: how long a mark must have lain quiet, in microseconds; how many ids to return. Returns {marks in all, ids}.
local ids = call('ZRANGEBYSCORE', KEY.marked, '-inf', whole(now_us - ARGV[1]), 'LIMIT', 0, ARGV[2])
return {call('ZCARD', KEY.marked), ids}
