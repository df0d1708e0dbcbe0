import { Button, CloseButton, TextInput } from '@mantine/core';
import { IconFileText, IconFolder, IconPaperclip } from '@tabler/icons-react';
import { useRef, type ClipboardEvent, type ReactNode } from 'react';
import type { ExplainRequest } from './analyse';
import type { Chosen } from './chosen';
import styles from './InputForm.module.css';
import { keep, useKept } from './kept';
import { useFileDrop } from './use-file-drop';

/** Text leaves the box once it is read: there its secrets are not redacted, and megabytes are slow to draw. */
function asFile(text: string, others: Chosen[]): File {
  let name = 'pasted text';
  for (let count = 2; others.some((file) => file.name === name); count++) name = `pasted text ${count}`;
  return new File([text], name);
}

function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function InputForm({ onAsk }: { onAsk: (question: ExplainRequest) => void }): ReactNode {
  const files = useKept('files');
  const text = useKept('text');
  const firstWork = useKept('firstWork');
  const chooser = useRef<HTMLInputElement>(null);
  const dragging = useFileDrop(add);

  function ask(next: Chosen[]): void {
    keep({ files: next });
    onAsk({ files: next, firstWork: firstWork.trim() });
  }

  function add(added: Chosen[]): void {
    ask([...files, ...added]);
  }

  function submit(): void {
    add(text.trim() ? [asFile(text, files)] : []);
    keep({ text: '' });
  }

  function paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text/plain');
    const copiedFiles = [...event.clipboardData.files];
    // A paste into typed text is an edit.
    if (text.trim() || (!pasted.trim() && copiedFiles.length === 0)) return;
    event.preventDefault();
    add(copiedFiles.length > 0 ? copiedFiles : [asFile(pasted, files)]);
  }

  return (
    <form
      className={styles.form}
      data-dragging={dragging}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {/* A spelling checker may send text to its maker. */}
      <textarea
        aria-label="Text to explain"
        placeholder={
          files.length === 0
            ? 'Paste a log, kubectl describe, events, YAML or JSON, or a goroutine dump.\nOr drop files, an archive or a folder anywhere on this page.'
            : 'Paste or drop more about the same pod to sharpen the answer.'
        }
        rows={files.length === 0 ? 12 : 2}
        autoFocus
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => keep({ text: event.target.value })}
        onPaste={paste}
      />
      {files.length > 0 && (
        <ul className={styles.files} aria-label="Inputs">
          {files.map((file, index) => (
            <li key={index}>
              {'root' in file ? <IconFolder size={14} aria-hidden /> : <IconFileText size={14} aria-hidden />}
              <span title={file.name}>{file.name}</span>
              <small>{'root' in file ? 'folder' : formatSize(file.size)}</small>
              <CloseButton
                size="sm"
                aria-label={`Remove ${file.name}`}
                onClick={() => ask(files.filter((_, other) => other !== index))}
              />
            </li>
          ))}
        </ul>
      )}
      <div className={styles.actions}>
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            add([...(target.files ?? [])]);
            // Otherwise choosing the same file again is no change.
            target.value = '';
          }}
        />
        <Button
          variant="default"
          size="xs"
          leftSection={<IconPaperclip size={14} />}
          onClick={() => chooser.current?.click()}
        >
          Choose files
        </Button>
        <TextInput
          className={styles.firstWork}
          size="xs"
          aria-label="First-work text"
          placeholder="Optional: log text that shows the first useful work"
          autoComplete="off"
          spellCheck={false}
          value={firstWork}
          onChange={(event) => keep({ firstWork: event.target.value })}
        />
        <div className={styles.buttons}>
          {files.length > 0 && (
            <Button variant="subtle" color="gray" size="xs" onClick={() => ask([])}>
              Clear
            </Button>
          )}
          <Button type="submit" size="xs" disabled={files.length === 0 && !text.trim()}>
            Explain
          </Button>
        </div>
      </div>
    </form>
  );
}
