#!/bin/sh
# Synthesises reveal.ogg: at 100 beats a minute, a riser for four beats, then a chord and four beats of a drum.
beat='mod(t,0.6)'
after='(t-2.4)'
riser='lt(t,2.4)*pow(t/2.4,3)*(0.1*(random(0)-0.5)+0.15*sin(2*PI*(330*t+70*t*t)))'
drum="between(t,2.4,4.79)*0.55*exp(-11*$beat)*sin(2*PI*(52*$beat+3*(1-exp(-35*$beat))))"
notes='sin(2*PI*293.66*t)+sin(2*PI*440*t)+0.7*sin(2*PI*659.26*t)+0.5*sin(2*PI*739.99*t)'
chord="gte(t,2.4)*0.11*min(200*$after,1)*exp(-0.7*$after)*min(6-t,1)*($notes)"
ffmpeg -v error -y -f lavfi -i "aevalsrc='$riser+$drum+$chord':d=6:s=48000" -c:a libopus -b:a 40k -bitexact "$(dirname "$0")/reveal.ogg"
