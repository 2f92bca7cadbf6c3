# 把 `yitu sprint` 的结果写成文档。
template:
  id: sprint-plan
  name: Sprint 计划
  version: 1.0
  output:
    format: markdown
    filename: docs/sprint-plan-{{epic_spec}}.md
    title: "Sprint 计划：{{epic_spec}}"

sections:
  - id: summary
    title: 概要
    template: |
      - **状态**：{{status}}
      - **筛选**：{{filter}}
      - **置信度**：{{confidence_level}}

  - id: story_details
    title: Story 列表
    condition: story_details
    type: table
    columns: ["#", Story, 名称, 状态]
    rows:
      - ["{{number}}", "{{key}}", "{{title}}", "{{current_state}}"]

  - id: options
    title: 选项
    type: table
    columns: [选项, 取值]

  - id: warnings
    title: 警告
    condition: warnings
    type: bullet-list
    item_template: "{{message}}"
