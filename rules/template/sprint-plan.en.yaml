# The result of `yitu sprint` as a document.
template:
  id: sprint-plan
  name: Sprint plan
  version: 1.0
  output:
    format: markdown
    filename: docs/sprint-plan-{{epic_spec}}.md
    title: "Sprint plan: {{epic_spec}}"

sections:
  - id: summary
    title: Summary
    template: |
      - **Status:** {{status}}
      - **Filter:** {{filter}}
      - **Confidence:** {{confidence_level}}

  - id: story_details
    title: Stories
    condition: story_details
    type: table
    columns: ["#", Story, Name, State]
    rows:
      - ["{{number}}", "{{key}}", "{{title}}", "{{current_state}}"]

  - id: options
    title: Options
    type: table
    columns: [Option, Value]

  - id: warnings
    title: Warnings
    condition: warnings
    type: bullet-list
    item_template: "{{message}}"
