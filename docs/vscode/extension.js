// Starts `rulespec lsp` for YAML files and sheets. The server passes over those that belong to no game.

const { execFile } = require("child_process");
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_A_VENV = process.platform === "win32" ? ".venv/Scripts/rulespec.exe" : ".venv/bin/rulespec";
const OPENS_A_BLOCK = /:( +[|>])? *$/;
let client;

function program() {
  const chosen = vscode.workspace.getConfiguration("rulespec").get("program");
  const nearby = (vscode.workspace.workspaceFolders ?? []).map((folder) => path.join(folder.uri.fsPath, IN_A_VENV));
  return chosen || nearby.find((file) => fs.existsSync(file)) || "rulespec";
}

// Given no input, the server ends at once, or says what it lacks. The client would only report five crashes.
function whyItCannotStart(command) {
  return new Promise((resolve) => {
    const trial = execFile(command, ["lsp"], (error, _, complaint) => {
      const missing = `"${command}" did not start. Put the path of rulespec in the setting rulespec.program.`;
      resolve(error && (complaint.trim() || missing));
    });
    trial.stdin.end();
  });
}

async function start() {
  const command = program();
  const why = await whyItCannotStart(command);
  if (why) {
    vscode.window.showErrorMessage(why);
    return;
  }
  const documentSelector = [
    { scheme: "file", language: "yaml" },
    { scheme: "untitled", language: "yaml" },
    { scheme: "file", pattern: "**/*.{csv,tsv}" },
  ];
  client = new LanguageClient("rulespec", "rulespec", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = async (context) => {
  context.subscriptions.push(
    vscode.languages.setLanguageConfiguration("yaml", {
      onEnterRules: [{ beforeText: OPENS_A_BLOCK, action: { indentAction: vscode.IndentAction.Indent } }],
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (!change.affectsConfiguration("rulespec.program")) return;
      await stop();
      await start();
    }),
  );
  await start();
};

exports.deactivate = stop;
