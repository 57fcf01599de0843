#!/bin/sh
# Runs on the other machine: finds the worker, says which release it is, and starts it.
# Arguments: how many bytes of a new worker come first on standard input, the worker's path on the parent's
# machine, then words to stand before the worker.
# It travels as one line through any login shell: end each command with a semicolon, and use no exclamation mark.
set -f;
own_uid=$(id -u);
home_paths=":${HOME%/}:$(readlink -f "$HOME")";

# Whether group $1 is the user's private group, which a umask of 002 relies on.
is_private_group() {
    [ "$1" -gt 0 ] && [ "$1" = "$(id -g)" ] && own_name=$(id -un) &&
        getent group "$1" | cut -d: -f1,4 | grep -qxF -e "$own_name:" -e "$own_name:$own_name" &&
        [ "$(getent passwd | cut -d: -f4 | grep -cx "$1")" -le 1 ];
} 2> /dev/null;

# Sets $reason if another user controls $entry. A directory that others can write to must be sticky, and is kept in
# $sticky_parent: only a directory inside it is safe, since anyone can put a hard link to a file there.
check_entry() {
    # shellcheck disable=SC2046
    set -- $(ls -ldn "$entry" 2> /dev/null);
    [ $# -gt 3 ] || { reason="$entry is not accessible"; return; };
    case $1 in d*) sticky_parent="";; esac;
    [ -z "$sticky_parent" ] || reason="$sticky_parent is writable by other users";
    # The owner of a directory above $HOME controls the account already. In a user namespace it is often unmapped.
    case $3:$home_paths in
        0:* | "$own_uid":* | *:"${entry%/}"/*) ;;
        *) reason="$entry is owned by another user (uid $3)";;
    esac;
    # With an ACL, marked by +, the group bits stand for any named user.
    case $1 in
        l*) return;;
        ????????w* | ?????w????+) ;;
        ?????w*) is_private_group "$4" && return;;
        *) return;;
    esac;
    case $1 in
        d????????[tT]*) sticky_parent=$entry;;
        *) reason="$entry is writable by other users";;
    esac;
};

# Resolves path $1 into $resolved from the root down, checking each directory and symbolic link before it is used.
# No other user can then change what $resolved names. If $2 is set, missing directories are created.
resolve_trusted_path() {
    resolved=""; reason=""; sticky_parent=""; link_count=0;
    case $1 in /*) remaining=$1/;; *) remaining=$PWD/$1/;; esac;
    while [ -n "$remaining" ] && [ -z "$reason" ]; do
        entry=$resolved/${remaining%%/*};
        remaining=${remaining#*/};
        [ -z "$2" ] || [ -e "$entry" ] || mkdir -m 700 "$entry" 2> /dev/null;
        check_entry;
        if [ -L "$entry" ]; then
            remaining=$(readlink "$entry")/$remaining;
            case $remaining in /*) resolved="";; esac;
            [ $((link_count += 1)) -le 40 ] || reason="$entry is a loop of symbolic links";
        else
            resolved=${entry%/};
        fi;
    done;
    [ -z "$sticky_parent" ] || reason=${reason:-"$sticky_parent is writable by other users"};
    [ -z "$reason" ];
};

install_directory="${XDG_DATA_HOME:-$HOME/.local/share}/layersmith";
if [ "$1" -gt 0 ]; then
    resolve_trusted_path "$install_directory" create ||
        { head -c "$1" > /dev/null; echo; echo "@layersmith cannot-install $reason"; exit; };
    upload=$(mktemp "$resolved/upload.XXXXXX") || exit 1;
    { head -c "$1" > "$upload" && [ "$(wc -c < "$upload")" -eq "$1" ] && chmod 755 "$upload" &&
        mv -fT "$upload" "$resolved/layersmith-worker"; } || { rm -f "$upload"; exit 1; };
fi;
worker=""; refusal="";
for candidate in "$install_directory/layersmith-worker" "$(command -v layersmith-worker)" "$2"; do
    [ -f "$candidate" ] || continue;
    resolve_trusted_path "$candidate" "" && worker=$resolved && break;
    refusal=${refusal:-" untrusted $candidate: $reason"};
done;
shift 2;
echo;
[ -n "$worker" ] || { echo "@layersmith$refusal"; exit; };
echo "@layersmith $("$worker" --version < /dev/null 2>&1 | head -n 1)";
"$@" "$worker";
echo "@layersmith $?" >&2;
