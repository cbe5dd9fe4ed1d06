-- Edits the open kernel through Neovim's own client, and writes what it sees to seen.json.
local seen = {}

local function wait(what, condition)
  assert(vim.wait(60000, condition, 10), 'timed out waiting for ' .. what)
end

local function diagnostics(count)
  wait(count .. ' diagnostics', function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(each) return { each.lnum, each.col, each.message } end, vim.diagnostic.get(0))
end

local function ask(method, line, character, params)
  params = params or {}
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  params.position = { line = line, character = character }
  params.range = params.range or { start = params.position, ['end'] = params.position }
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000)))
  return answer.result
end

local function apply_first_fix(line)
  local actions = ask('codeAction', line, 0, { context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, 'utf-16')
end

local ok, problem = pcall(function()
  seen.misspelt = diagnostics(1)
  apply_first_fix(seen.misspelt[1][1])
  wait('the finding', function() return (vim.diagnostic.get(0)[1] or {}).code == 'missing-wait' end)
  seen.finding = diagnostics(1)
  apply_first_fix(seen.finding[1][1])
  diagnostics(0)
  seen.lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)

  local all = { start = { line = 0, character = 0 }, ['end'] = { line = #seen.lines, character = 0 } }
  seen.hints = vim.tbl_map(function(each) return each.label end, ask('inlayHint', 0, 0, { range = all }))
  seen.hover = ask('hover', 3, 22).contents.value
  seen.completions = vim.tbl_map(function(each) return each.label end, ask('completion', 3, 22))
  seen.outline = vim.tbl_map(function(each) return each.name end, ask('documentSymbol', 0, 0))
  seen.references = #ask('references', 3, 22, { context = { includeDeclaration = true } })

  vim.api.nvim_win_set_cursor(0, { 4, 22 })
  vim.lsp.buf.definition()
  wait('the definition', function() return vim.fn.expand('%:t') == 'sizes.inc' end)
  seen.definition = vim.api.nvim_get_current_line()
end)

seen.problem = not ok and problem or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, 'seen.json')
vim.cmd('qall!')
