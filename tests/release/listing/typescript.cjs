// Lists what a package exports, as TypeScript's own checker sees it: TYPESCRIPT ENTRY...

const path = require('node:path');

const [typescript, ...entries] = process.argv.slice(2);
const ts = require(typescript);
const program = ts.createProgram(entries, {
  strict: true,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: ['lib.es2020.d.ts', 'lib.dom.d.ts'],
});
const checker = program.getTypeChecker();
const isOurs = (node) => path.resolve(node.getSourceFile().fileName).startsWith(path.resolve('src'));
const isHidden = (node) =>
  ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier ||
  ts.getJSDocTags(node).some((tag) => tag.tagName.text === 'internal');

// Each alternative of a union has a line, so that the union may grow.
function listType(place, type) {
  for (const one of type.isUnion() ? type.types : [type]) {
    console.log(`${place}: ${checker.typeToString(one, undefined, ts.TypeFormatFlags.NoTruncation)}`);
  }
}

function listCalls(place, type) {
  for (const call of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
    if (call.declaration && isHidden(call.declaration)) continue;
    console.log(`${place}() requires ${call.minArgumentCount}`);
    call.parameters.forEach((parameter, position) => {
      listType(`${place}() parameter ${position}`, checker.getTypeOfSymbol(parameter));
    });
    listType(`${place}() returns`, call.getReturnType());
  }
}

function listMembers(place, type, isInterface) {
  listCalls(place, type);
  const required = [];
  for (const member of type.getProperties()) {
    const [declaration] = member.declarations ?? [];
    if (!declaration || !isOurs(declaration) || isHidden(declaration)) continue;
    const own = checker.getTypeOfSymbol(member);
    if (own.getCallSignatures().length > 0) listCalls(`${place}.${member.name}`, own);
    else listType(`${place}.${member.name}`, own);
    if (!(member.flags & ts.SymbolFlags.Optional)) required.push(member.name);
  }
  // An app writes these objects itself, so a new member must be optional.
  if (isInterface && /(Inputs|Options|Provider)$/.test(place)) {
    console.log(`${place} requires (${required.sort().join(', ')})`);
  }
}

for (const entry of entries) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(entry));
  for (const exported of checker.getExportsOfModule(module)) {
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    const place = `${path.basename(entry, '.ts')} ${exported.name}`;
    console.log(place);
    if (symbol.flags & ts.SymbolFlags.Type) {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      if (type.isUnion()) listType(place, type);
      else listMembers(place, type, symbol.flags & ts.SymbolFlags.Interface);
    }
    // The package exports the constants of tables.ts as types alone.
    if (symbol.flags & ts.SymbolFlags.Value && !/^[A-Z_]+$/.test(exported.name)) {
      listMembers(`${place} (value)`, checker.getTypeOfSymbol(symbol), false);
    }
  }
}
