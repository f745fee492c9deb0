#!/bin/sh
# Makes the fixtures from a drawing, with ImageMagick and libjpeg-turbo's tools.
# Files that share the part of the name before a dot hold the same coefficients.
set -e
cd "$(dirname "$0")"
draw() {
	convert -size 77x53 -seed 1 gradient:navy-orange -fill white -draw 'circle 25,25 25,10' \
		-fill green -draw 'polygon 45,5 72,20 50,48' -blur 0x0.8 -attenuate 0.15 +noise Gaussian -depth 8 ppm:-
}
for sampling in 444=1x1 422=2x1 440=1x2 420=2x2 411=4x1 mixed=2x2,2x1,1x2; do
	draw | cjpeg -quality 90 -sample "${sampling#*=}" -outfile "${sampling%=*}.jpg"
done
draw | cjpeg -grayscale -sample 2x2 -outfile grey.jpg
draw | cjpeg -quality 100 -sample 1x1 -outfile finest.jpg
draw | cjpeg -quality 8 -outfile coarsest.jpg

for name in 420 mixed grey finest; do
	jpegtran -progressive -outfile $name.progressive.jpg $name.jpg
done
jpegtran -restart 3B -optimize -outfile 420.restarts.jpg 420.jpg
jpegtran -restart 7B -progressive -outfile 422.progressive-restarts.jpg 422.jpg
echo '0; 1 2;' | jpegtran -scans /dev/stdin -outfile 420.two-scans.jpg 420.jpg
