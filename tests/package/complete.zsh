# complete.zsh FOLDER LINE: types the line and a tab into a real zsh, and prints the words that then stand
# in the last one's place. Completion needs a terminal, which zpty provides.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; PS1=
zstyle ':completion:*' completer _all_matches _complete; zstyle ':completion:*' insert true
report() { print -r -- \$'\\n'\"<\"\"<\$BUFFER>\"\">\"; }; zle -N report; bindkey '^T' report; bindkey '^I' complete-word"
zpty -w -n shell "$2"$'\t\C-T'
zpty -r shell output '*<<*>>*'
line=${${output##*<<}%%>>*}
print -l -- ${(Q)${=line#${2% *}}}
zpty -d shell
