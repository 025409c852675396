-- What others have attached to a URL: {inbound count, sample index, its links, aliases, a curator's decisions}
local function gather(id)
  local key = KEY.inbound .. id
  local index = call('HGET', key, '') or ''
  local count, evidence = 0, {}
  if index ~= '' then
    count = call('HLEN', key) - 1
  end
  if #index > 1 then
    local sources = {}
    for start = 2, #index, 20 do
      sources[#sources + 1] = index:sub(start + 8, start + 19)
    end
    evidence = call('HMGET', key, unpack(sources)) -- not joined here: Lua hashes every string that it makes
  end
  return {count, index, evidence, call('SMEMBERS', KEY.aliases .. id), call('HGET', KEY.decisions, id)}
end
