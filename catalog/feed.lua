-- Reads the feed after a reader's place in it. Returns nothing if there is a gap, else the newest entry's id and
-- then an id and a URL for each entry read.
-- ARGV: how many entries to read, the reader's position and its horizon (see cursor.py)
local count, position, horizon = tonumber(ARGV[1]), ARGV[2], ARGV[3]
local START = '0-0'

local function holds(id)
  return id == START or #call('XRANGE', KEY.feed, id, id) == 1
end

local function was_trimmed()
  local about, info = {}, call('XINFO', 'STREAM', KEY.feed)
  for i = 1, #info, 2 do
    about[info[i]] = info[i + 1]
  end
  return about['entries-added'] > about['length']
end

-- Trimming takes the oldest entries and a crash the newest, so either shows as an entry that is gone.
local newest = call('XREVRANGE', KEY.feed, '+', '-', 'COUNT', 1)[1]
if not (holds(position) and holds(horizon)) or (newest and position == START and was_trimmed()) then
  return false
end

local reply = {newest and newest[1] or START}
if count > 0 and reply[1] ~= position then
  for _, entry in ipairs(call('XRANGE', KEY.feed, '(' .. position, '+', 'COUNT', count)) do
    reply[#reply + 1] = entry[1]
    reply[#reply + 1] = entry[2][4]
  end
end
return reply
