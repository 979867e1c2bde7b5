// Makes the package's calls for analyst.js.

import * as shadelog from "shadelog";

const outcome = (promise) =>
  promise.then(
    (value) => ({ value }),
    (error) => ({ error: error.message }),
  );

// A call starts once the module is there, so that a slow network does not count as a slow analysis.
const loaded = outcome(shadelog.check(""));

onmessage = async ({ data: { name, args } }) => {
  await loaded;
  postMessage("started");
  postMessage(await outcome(shadelog[name](...args)));
};
