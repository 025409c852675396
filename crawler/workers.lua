-- A worker's field holds when it counts as dead, a space, and its heartbeat.
local function living_workers()
  local stored, living = call('HGETALL', KEY.workers), {}
  for i = 1, #stored, 2 do
    local expires, beat = string.match(stored[i + 1], '(%d+) (.*)')
    if tonumber(expires) > now then
      living[#living + 1] = {name = stored[i], expires = tonumber(expires), beat = beat}
    elseif #ARGV > 0 then -- reading alone must work on a full server
      call('HDEL', KEY.workers, stored[i])
    end
  end
  return living
end

local function report(name, beat, silence)
  call('HSET', KEY.workers, name, whole(now + silence) .. ' ' .. beat)
end
