// A link to a comment on another page of a long thread arrives at that page's line. Go on there.
"use strict";
{
  const follow = () => {
    const line = document.getElementById(location.hash.slice(1))?.closest(".other-pages a");
    if (line) location.replace(line.search + location.hash);
  };
  addEventListener("hashchange", follow);
  follow();
}
