// Copies a zip of files, with each Python module turned into the bytecode of Pyodide's own Python.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [nodeModules, sources, bytecode] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${nodeModules}/pyodide/pyodide.mjs`));
// Tracebacks keep their lines but not their columns, which compress badly.
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });

python.FS.writeFile("/sources.zip", readFileSync(sources));
python.runPython(`
import ast, importlib.util, marshal, zipfile

def without_signatures(tree):
    """Only mypy reads the types of our functions, and each would be compiled to a function of its own."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
    return tree

HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
with zipfile.ZipFile("/sources.zip") as sources, zipfile.ZipFile("/bytecode.zip", "w") as bytecode:
    for name in sources.namelist():
        data = sources.read(name)
        if name.endswith(".py"):
            # Pyodide and SciPy build docstrings from other docstrings as they load, so theirs are kept.
            level = 1 if name.startswith(("pyodide/", "_pyodide/", "scipy/")) else 2
            source = without_signatures(ast.parse(data)) if name.startswith("pendweb/") else data
            name, data = name + "c", HEADER + marshal.dumps(compile(source, name, "exec", optimize=level))
        bytecode.writestr(name, data)
`);
writeFileSync(bytecode, python.FS.readFile("/bytecode.zip"));
