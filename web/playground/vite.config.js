// Relative addresses let the built page stand in any folder of any static server.
export default { base: "./", worker: { format: "es" } };
