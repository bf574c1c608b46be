#!/bin/sh
# Run several configs, and fail if one of them does or if a result has got worse.
set -u

usage() {
    cat <<'TEXT'
usage: gate.sh [-o OUT] [-b BASELINE] [-d MAX_DROP] CONFIG...

  -o OUT       each config is stored in OUT/NAME (default: results/gate)
  -b BASELINE  the OUT of an earlier run, to compare with
  -d MAX_DROP  with -b, also fail on any drop past this: 0.02 is two points

Every config is run even if an earlier one fails. The exit status is the highest
of clfbench's. Set CLFBENCH to call it another way, such as "uv run clfbench".
TEXT
}

refuse() {
    echo "gate: $1" >&2
    usage >&2
    exit 2
}

name_of() {
    file=${1##*/}
    printf '%s\n' "${file%.y*ml}"
}

out=results/gate baseline='' max_drop='' status=0 failures=''

while getopts o:b:d:h option; do
    case $option in
        o) out=$OPTARG ;;
        b) baseline=$OPTARG && [ -d "$baseline" ] || refuse "-b '$OPTARG' is not a folder" ;;
        d) max_drop=$OPTARG ;;
        h) usage && exit 0 ;;
        *) refuse "bad option" ;;
    esac
done
shift $((OPTIND - 1))

[ $# -gt 0 ] || refuse "name at least one config"
[ -z "$max_drop" ] || [ -n "$baseline" ] || refuse "-d needs -b"
if [ -n "$baseline" ] && [ "$out" -ef "$baseline" ]; then
    refuse "-o and -b are one folder, so the baseline would be overwritten"
fi
twice=$(for config in "$@"; do name_of "$config"; done | sort | uniq -d)
[ -z "$twice" ] || refuse "two configs are called $twice, and would share a folder"

# step LABEL ARGUMENT...
step() {
    label=$1
    shift
    echo "gate: $label" >&2
    ${CLFBENCH:-clfbench} "$@"
    code=$?
    echo
    [ "$code" -ne 130 ] || exit 130
    [ "$code" -eq 0 ] || failures="$failures $label (exit $code)"
    [ "$code" -le "$status" ] || status=$code
}

for config in "$@"; do
    step "$config" run "$config" --out "$out/$(name_of "$config")"
done
if [ -n "$baseline" ]; then
    step "against $baseline" compare "$out" --against "$baseline" ${max_drop:+--max-drop "$max_drop"}
fi

if [ "$status" -eq 0 ]; then echo "gate: passed" >&2; else echo "gate: FAILED:$failures" >&2; fi
exit "$status"
