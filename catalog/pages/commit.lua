-- Ends leases: writes what settling found, keeps the indexes and the feed in step, and unmarks what is still current.
-- ARGV: the settler's token, its version, the feed's length, then a row for each entry (see lease.py)
local token, FEED_LENGTH = ARGV[1], ARGV[3]
local outdated = tonumber(ARGV[2]) < (tonumber(call('GET', KEY.relabelled)) or 0)
local KEEP = '='
local announced, counts = {}, {}

-- An entry's changes are gathered, and written with two commands.
local dropped, written = {}, {}
local function set(field, value)
  if value == '' then
    dropped[#dropped + 1] = field
  elseif value ~= KEEP then
    written[#written + 1] = field
    written[#written + 1] = value
  end
end

local function retag(id, old, new)
  old, new = old and cmsgpack.unpack(old) or {}, new ~= '' and cmsgpack.unpack(new) or {}
  for tag in pairs(old) do
    if not new[tag] then
      call('ZREM', KEY.index .. tag, id)
      counts[tag] = (counts[tag] or 0) - 1
    end
  end
  for tag, score in pairs(new) do
    if old[tag] ~= score then
      counts[tag] = (counts[tag] or 0) + call('ZADD', KEY.index .. tag, score, id)
    end
  end
end

local function commit(id, changed, targets, bands, same_as, whole_sample, record, tags, op)
  local page = KEY.page .. id
  local entry = call('HMGET', page, 'lease', 'changed', 'tags', 'url', 'targets')
  local holder, stamp = string.match(entry[1] or '', '(%x+) (%d+)')
  local did_announce = targets ~= KEEP
  if holder ~= token then
    -- The lease ran out and another settler took over, whose links ours may have overwritten.
    if did_announce and entry[4] then
      call('HSET', page, 'targets', (entry[5] or '') .. targets)
      call('HINCRBY', page, 'changed', 1)
      mark(id)
    end
    return
  end

  local untouched = tonumber(call('ZSCORE', KEY.marked, id)) == tonumber(stamp)
  dropped, written = {'lease'}, {}
  if did_announce then
    announced[#announced + 1] = id
    set('bands', bands)
    set('same_as', same_as)
  end
  if did_announce and (entry[2] or '') == changed then
    set('targets', targets == entry[5] and targets ~= '' and KEEP or targets)
    set('changed', '')
    set('moving', '')
  end
  if whole_sample == '1' and untouched then
    local index = call('HGET', KEY.inbound .. id, '')
    call('HSET', KEY.inbound .. id, '', '.' .. index:sub(2))
  end

  if not outdated and record ~= KEEP then
    set('record', record)
    if tags ~= (entry[3] or '') then
      retag(id, entry[3], tags)
      set('tags', tags)
    end
    if op ~= '' then
      call('XADD', KEY.feed, 'MAXLEN', '~', FEED_LENGTH, '*', 'op', op, 'url', entry[4])
    end
  end
  call('HDEL', page, unpack(dropped))
  if #written > 0 then
    call('HSET', page, unpack(written))
  end
  if untouched and not outdated then
    call('ZREM', KEY.marked, id)
  else
    mark(id)
  end
end

for i = 4, #ARGV, 9 do
  commit(unpack(ARGV, i, i + 8))
end
for tag, step in pairs(counts) do
  if step ~= 0 and call('HINCRBY', KEY.counts, tag, step) == 0 then
    call('HDEL', KEY.counts, tag)
  end
end
if #announced > 0 then
  remember(KEY.announced, table.concat(announced))
end
