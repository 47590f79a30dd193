// pi / 2 in four parts. The products of the first three with a whole number under 2^20 are exact.
const dvec4 vf_half_pi_f64 =
    dvec4(1.570796325802803lf, 9.92093629470503e-10lf, -4.9789962508669555e-17lf, 3.5215598651832e-27lf);
