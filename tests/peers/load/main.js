// Runs one load against one system, in a process of its own: node main.js LOAD OPTIONS_JSON.

const [load, options] = process.argv.slice(2);
const { run } = await import(`./${load}.js`);
process.send({ result: await run(JSON.parse(options)) }, () => process.exit(0));
