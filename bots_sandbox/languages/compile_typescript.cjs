// Checks a TypeScript program's types, and writes its scripts into one JSON file, by their paths.
// Arguments: TypeScript's folder, that file, the path of the script that starts the program, and the entry.
"use strict";
const fs = require("fs");
const path = require("path");
const { isBuiltin } = require("module");

const [home, product, starter, entry] = process.argv.slice(2);
const ts = require(path.join(home, "lib/typescript.js"));
const top = process.cwd();
const MAX_ERRORS = 20;
const SOURCE = /(?<!\.d)\.[cm]?ts$/;
// The project decides how strictly it is checked. Where its scripts go, and for what, is decided here.
const FROM_THE_PROJECT = /^(strict|noCheck$|paths|baseUrl$|experimentalDecorators$|useDefineForClassFields$)/;

const relative = (file) => path.relative(top, file).split(path.sep).join("/");
const isOwn = (file) => SOURCE.test(file) && !/^\.\.\/|node_modules\//.test(relative(file));

function nearest(name) {
  for (let folder = path.dirname(entry); ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, name))) return path.resolve(folder, name);
    if (folder === ".") return null;
  }
}

function readProject() {
  const file = nearest("tsconfig.json");
  const given = (file && ts.readConfigFile(file, ts.sys.readFile).config) || {};
  const project = ts.parseJsonConfigFileContent(given, ts.sys, file ? path.dirname(file) : top);
  const options = {
    ...Object.fromEntries(Object.entries(project.options).filter(([name]) => FROM_THE_PROJECT.test(name))),
    target: ts.ScriptTarget.ES2022,
    lib: ["lib.esnext.d.ts"],
    types: [],
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Force,
    allowImportingTsExtensions: true,
    esModuleInterop: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    noImplicitAny: false, // what comes from Node has no types here
    inlineSourceMap: true,
  };
  return { options, declarations: project.fileNames.filter((name) => /\.d\.[cm]?ts$/.test(name)) };
}

/** Whether an error would go away with @types/node, which is for development and so is not uploaded. */
function isAboutNode({ code, file, start, length }) {
  const text = file?.text.slice(start, start + length) ?? "";
  if (/^["']/.test(text)) return isBuiltin(text.slice(1, -1));
  if (code === 2339) return file.text.endsWith("import.meta.", start);
  const isUnknownName = [2304, 2503, 2552, 2580, 2584, 2591, 2833].includes(code);
  const isNodes = text in globalThis || /^(require|module|exports|__dirname|__filename|NodeJS|Buffer\w+)$/.test(text);
  return code === 2688 || (isUnknownName && isNodes);
}

function findErrors(program, sources) {
  const ofEach = (find) => sources.flatMap((source) => find(source));
  const syntax = ofEach(program.getSyntacticDiagnostics);
  if (syntax.length > 0) return syntax;
  const aboutModuleKind = [1202, 1203];
  return ofEach(program.getSemanticDiagnostics).filter((each) => !isAboutNode(each) && !aboutModuleKind.includes(each.code));
}

function describe({ code, file, start, messageText }) {
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const text = ts.flattenDiagnosticMessageText(messageText, "\n");
  return `${relative(file.fileName)}:${line + 1}:${character + 1}: error: ${text} (TS${code})`;
}

function needsModule(node) {
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.ImportKeyword;
  if (ts.isAwaitExpression(node) || node.awaitModifier) return !ts.findAncestor(node, ts.isFunctionLike) || undefined;
  return ts.forEachChild(node, needsModule);
}

/** Points each import of the program's own source at the script that is made of it. */
function linkImports(source, options, scriptOf) {
  const isImport = ({ parent }) =>
    parent &&
    (ts.isImportDeclaration(parent) ||
      ts.isExportDeclaration(parent) ||
      ts.isExternalModuleReference(parent) ||
      (ts.isCallExpression(parent) && /^(import|require)$/.test(parent.expression.getText())));
  const linked = (name) => {
    const found = ts.resolveModuleName(name, source.fileName, options, ts.sys).resolvedModule?.resolvedFileName;
    if (!found || !isOwn(found)) return null;
    return `./${path.relative(path.dirname(source.fileName), scriptOf(found)).split(path.sep).join("/")}`;
  };
  // The text is changed in place, which keeps every line's number.
  const changes = [];
  (function visit(node) {
    const name = ts.isStringLiteral(node) && isImport(node) && linked(node.text);
    if (name) changes.unshift([node.getStart(), node.end, JSON.stringify(name)]);
    ts.forEachChild(node, visit);
  })(source);
  return changes.reduce((text, [start, end, name]) => text.slice(0, start) + name + text.slice(end), source.text);
}

/** Makes the program, with the files that only a call of require() names. */
function load(options, roots) {
  const host = ts.createCompilerHost(options, true);
  host.jsDocParsingMode = ts.JSDocParsingMode?.ParseForTypeErrors;
  const waiting = new Set(roots);
  for (const file of waiting) { // the set grows as it is walked
    for (const { fileName } of ts.preProcessFile(host.readFile(file) ?? "", true, true).importedFiles) {
      const found = ts.resolveModuleName(fileName, file, options, host).resolvedModule?.resolvedFileName;
      if (found && isOwn(found)) waiting.add(path.resolve(found));
    }
  }
  return ts.createProgram([...waiting], options, host);
}

function isModulePackage() {
  const file = nearest("package.json");
  return Boolean(file) && ts.readConfigFile(file, ts.sys.readFile).config?.type === "module";
}

const { options, declarations } = readProject();
const program = load(options, [path.resolve(entry), ...declarations]);
const sources = program.getSourceFiles().filter((source) => isOwn(source.fileName));
const errors = findErrors(program, sources);
if (errors.length > 0) {
  console.error(errors.slice(0, MAX_ERRORS).map(describe).join("\n"));
  process.exitCode = 1;
} else {
  const areModules = isModulePackage() || entry.endsWith(".mts") || sources.some(needsModule);
  const isModule = (file) => file.endsWith(".mts") || (areModules && !file.endsWith(".cts"));
  const scriptOf = (file) => `${file}.${isModule(file) ? "mjs" : "cjs"}`;
  const scripts = {};
  for (const source of sources) {
    const module = isModule(source.fileName) ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS;
    scripts[relative(scriptOf(source.fileName))] = ts.transpileModule(linkImports(source, options, scriptOf), {
      fileName: path.basename(source.fileName),
      compilerOptions: { ...options, module, moduleResolution: undefined, preserveConstEnums: true },
    }).outputText;
  }
  // As the main module, so that `require.main === module` and its kin hold.
  const script = JSON.stringify(`../${scriptOf(entry)}`);
  scripts[starter] = `process.argv[1] = require("path").join(__dirname, ${script});\nrequire("module").runMain();\n`;
  fs.writeFileSync(product, JSON.stringify(scripts));
}
