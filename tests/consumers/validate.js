// Prints what Khronos' validator says about the GLB files named as arguments, as JSON.
const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

Promise.all(process.argv.slice(2).map((file) => validateBytes(new Uint8Array(readFileSync(file))))).then((reports) =>
  console.log(JSON.stringify(reports.map((report) => report.issues))),
);
