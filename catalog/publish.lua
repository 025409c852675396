-- Makes a version current if it follows the current one, and drops the oldest model.
-- ARGV: number, version, the taxonomy's digest and bytes, the model's digest and bytes ('' if stored), models to keep
local number, version, model = tonumber(ARGV[1]), ARGV[2], ARGV[5]
if call('HGET', KEY.versions, number) == version then
  return 1 -- sent twice
end
if (tonumber(call('HGET', KEY.about, 'version')) or 0) ~= number - 1 then
  return 0
end

call('HSET', KEY.blobs, ARGV[3], ARGV[4])
if ARGV[6] ~= '' then
  call('HSET', KEY.blobs, model, ARGV[6])
end
local kept = {model}
for digest in string.gmatch(call('HGET', KEY.about, 'models') or '', '%x+') do
  if digest ~= model and #kept < tonumber(ARGV[7]) then
    kept[#kept + 1] = digest
  elseif digest ~= model then
    call('HDEL', KEY.blobs, digest)
  end
end
call('HSET', KEY.versions, number, version)
call('HSET', KEY.about, 'version', number, 'models', table.concat(kept, ' '))
return 1
