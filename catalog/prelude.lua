-- What every script may use. All times are the server's, so that workers' clocks do not matter.
local call = redis.call
local clock = call('TIME')
local now_us = clock[1] * 1000000 + clock[2]
local now = math.floor(now_us / 1000)

-- Lua would write a large number with only 14 digits.
local function whole(number)
  return string.format('%.0f', number)
end

local marked_at
local function mark(id)
  marked_at = marked_at or whole(now_us)
  call('ZADD', KEY.marked, marked_at, id)
end

-- Remembers the last writes to a list, to redo what followed from them if a server loses data.
local function remember(key, entry)
  call('LPUSH', key, entry)
  call('LTRIM', key, 0, 255)
end
