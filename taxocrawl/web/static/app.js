import "./actions.js";
import "./keys.js";
import "./proposal.js";
import "./review.js";

// The cookie has the token now, so it leaves the address bar and the browser's history.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

document.dispatchEvent(new Event("screen"));
document.documentElement.dataset.ready = "";
