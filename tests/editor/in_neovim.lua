-- Edits game.yaml as a designer would, and writes what Neovim's own client saw to seen.json.
local seen = {}

local function session()
  local id = vim.lsp.start_client({
    cmd = { vim.env.PYTHON, "-m", "rulespec", "lsp" },
    root_dir = vim.fn.getcwd(),
    flags = { debounce_text_changes = 0 },
  })
  local function open(file)
    vim.cmd("hide edit " .. file)
    vim.lsp.buf_attach_client(0, id)
    assert(vim.wait(60000, function() return vim.lsp.get_client_by_id(id) ~= nil end), "no server")
  end
  local function go_to(words) -- to the last character of these
    vim.fn.cursor(1, 1)
    assert(vim.fn.search("\\V" .. words, "e") > 0, words)
  end
  local function ask(method, more)
    local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(), more or {})
    return assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))[id]
  end
  local function marked(count) -- the words under each diagnostic, once there are so many
    assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), vim.inspect(vim.diagnostic.get(0)))
    return vim.tbl_map(function(one)
      return vim.fn.getline(one.lnum + 1):sub(one.col + 1, one.end_col)
    end, vim.diagnostic.get(0))
  end
  local function fix()
    local here = vim.lsp.util.make_range_params()
    local actions = ask("codeAction", { range = here.range, context = { diagnostics = {} } }).result
    vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
    marked(0)
  end

  open("game.yaml")
  vim.cmd("%s/takes {card.worth}/takes {card.wroth}/")
  seen.slip = marked(1)
  go_to("{card.w")
  seen.offers = vim.tbl_map(function(item) return item.label end, ask("completion").result)
  fix()
  go_to("takes {card.w")
  seen.hover = ask("hover").result.contents.value
  seen.references = #ask("references", { context = { includeDeclaration = true } }).result
  seen.refusal = ask("rename", { newName = "if" }).error.message
  seen.sections = vim.tbl_map(function(symbol) return symbol.name end, ask("documentSymbol").result)
  seen.colours = ask("semanticTokens/full").result.data
  vim.lsp.util.jump_to_location(ask("definition").result[1], "utf-16")
  seen.definition = { vim.fn.line("."), vim.fn.expand("<cword>") }

  vim.cmd("%s/Ann.score is 2/Ann.score is 3/")
  seen.failed_example = marked(1)
  vim.cmd("%s/Ann.score is 3/Ann.score is 2/")
  marked(0)

  open("cards.csv")
  vim.cmd("%s/active.score/active.scor/")
  seen.slip_in_cell = marked(1)
  go_to("active.sco")
  fix()
  go_to("active.sco")
  local renaming = vim.tbl_extend("force", vim.lsp.util.make_position_params(), { newName = "points" })
  vim.lsp.buf_request(0, "textDocument/rename", renaming, function(why) seen.overtaken = why and why.message or "" end)
  vim.cmd("%s/Plum/Sloe/")
  assert(vim.wait(60000, function() return seen.overtaken ~= nil end))
  vim.cmd("%s/Sloe/Plum/")
  go_to("active.sco")
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "pünktchen" }).result, "utf-16")
  vim.cmd("wall")

  vim.cmd("bwipeout | buffer game.yaml")
  vim.fn.rename("cards.csv", "moved.csv")
  seen.missing_sheet = marked(1)
  vim.fn.rename("moved.csv", "cards.csv")
  marked(0)
end

local ok, why = pcall(session)
seen.failure = not ok and why or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
