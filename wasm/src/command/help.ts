import { DEFAULT_PORT } from "./usage.js";

export const HELP = `Checks, prints, transforms, runs and compares Relax programs in TVMScript.

Usage: relax-playground COMMAND [OPTIONS]

  check FILE...    Report errors and warnings in Python or Markdown files
    --format text|json
    --allow-empty  Pass a file that holds no program
  print FILE       Write the normalized program to standard output
    --width N      In columns (100)
    --dialect auto|0.25|0.26|0.27
    --view canonical|compact|tree
    --passes LIST  Run passes first: cpu, or 'LegalizeOps, FuseOps(2)'
    --member NAME  Print one function or kernel alone
  steps FILE       List each step of --passes with its diff and remarks;
                   takes the options of print
    --sizes n=4    Values of symbolic dimensions, for the figures
    --summary      Only one line for each step
    --format text|json
  passes           List the passes and the pipelines
  run FILE         Run a function or a kernel, and show its result
    --entry NAME   (main, or else the last public function)
    --size n=4     The value of a symbolic dimension in made-up inputs (4)
    --seed N       For made-up inputs (0)
    --input NAME=FILE    An input from an .npy or .npz file; without NAME=,
                   each array of an .npz goes to the parameter of its name
    --literal NAME=TEXT  An input as in Python: x='[[1, 2], [3, 4]]'
    --max-seconds X      The limit of work (5)
    --max-memory MIB     The limit of memory (1024)
    --output FILE  Save the result as .npy, or with what is watched as .npz
    --watch NAME   Show a variable too; or all
    --profile      List the operations and bytes of each binding
    --estimate     Only count the cost
    --passes LIST  Run passes first
    --format text|json
  compare A B      Tell whether two programs are structurally equal
    --tolerance X  For floats in attributes (1e-9), or in values (1e-4)
    --values       Run both on the same inputs and compare the results;
                   takes the options of run from --entry to --max-memory
    --format text|json
  link FILE        Print a share link; takes the options of print but --member
    --base URL     Where the page is hosted (http://127.0.0.1:${DEFAULT_PORT}/)
  serve [FILE]     Serve the page on loopback; takes the options of link but --base
    --port N       (${DEFAULT_PORT}, or a free port if that one is taken)

  --release auto|0.25|0.26|0.27
                   With any command that reads a FILE: the TVM to read it as
  -h, --help       Show this text
  -v, --version    Show the version

A FILE of - is standard input.
Exit status: 0 fine, 1 errors or differences, 2 wrong use or an unreadable file.
`;
