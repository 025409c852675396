-- Logs a change together with all that it writes in this partition. Returns its number, or 0 if another came first.
-- ARGV: the entry; the number of the change that it must follow, or ''; its effects, or ''; a proposal's id and value,
-- or '' twice. With a version: its number and value, the taxonomy's digest and bytes, the model's digest and bytes
-- ('' if stored), and how many models to keep.
local entry, follows, effects, proposal, decided = unpack(ARGV, 1, 5)
local number, version, taxonomy, taxonomy_bytes, model, model_bytes, models_kept = unpack(ARGV, 6, 12)

local sent_before = call('LPOS', KEY.changes, entry, 'RANK', -1, 'MAXLEN', 1000)
if sent_before then
  return sent_before + 1
end
if follows ~= '' and call('LLEN', KEY.changes) ~= tonumber(follows) then
  return 0
end
if number and (tonumber(call('HGET', KEY.about, 'version')) or 0) ~= number - 1 then
  return 0
end

local logged = call('RPUSH', KEY.changes, entry)
if effects ~= '' then
  call('HSET', KEY.effects, logged, effects)
  call('HSET', KEY.about, 'unfinished', logged)
end
if proposal ~= '' then
  call('HSET', KEY.proposals, proposal, decided)
end
if number then
  call('HSET', KEY.blobs, taxonomy, taxonomy_bytes)
  if model_bytes ~= '' then
    call('HSET', KEY.blobs, model, model_bytes)
  end
  local kept = {model}
  for digest in string.gmatch(call('HGET', KEY.about, 'models') or '', '%x+') do
    if digest ~= model and #kept < tonumber(models_kept) then
      kept[#kept + 1] = digest
    elseif digest ~= model then
      call('HDEL', KEY.blobs, digest)
    end
  end
  call('HSET', KEY.versions, number, version)
  call('HSET', KEY.about, 'version', number, 'models', table.concat(kept, ' '))
end
return logged
